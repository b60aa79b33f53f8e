"""Store what warbalance does now, after a change that was meant to alter it: python -m tests.golden"""

from tests.golden.cases import CASES, STORED, file_of, text_of

for path in set(STORED.rglob("*.txt")) - set(map(file_of, CASES)):
    path.unlink()
for case in CASES:
    path, text = file_of(case), text_of(case).encode()
    if not path.exists() or path.read_bytes() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
        print(f"changed: {case}")
