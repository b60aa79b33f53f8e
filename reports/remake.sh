#!/bin/sh
# Remakes the example reports and the notebooks' outputs. It needs the package's test extra.
set -eu
cd "$(dirname "$0")/.."

warbalance match harbor-watch cinder-syndicate --report reports/match.html >/dev/null
warbalance leaders harbor-watch cinder-syndicate --report reports/leaders.html >/dev/null
warbalance tournament warmarvel --report reports/tournament.html >/dev/null
python -m pytest --quiet --nbmake --overwrite notebooks
