"""Validates `fixlens change --format sarif` against the OASIS schema, on ranges of a real clone.

    pip install 'jsonschema[format]'
    python3 benches/review/sarif.py FIXLENS sarif-schema-2.1.0.json CLONE
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from jsonschema import Draft4Validator, FormatChecker

RANGES = ["HEAD..HEAD", "HEAD", "HEAD~10..HEAD", "HEAD~200..HEAD"]


def main(binary: str, schema: str, clone: str) -> None:
    validator = Draft4Validator(json.loads(Path(schema).read_bytes()), format_checker=FormatChecker())
    for commits in RANGES:
        change = [binary, "-C", clone, "--as-of", "tip", "change", commits, "--format", "sarif"]
        log = json.loads(subprocess.run(change, check=True, capture_output=True).stdout)
        validator.validate(log)
        print(f"{commits}: valid, with", dict(Counter(result["ruleId"] for result in log["runs"][0]["results"])))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
