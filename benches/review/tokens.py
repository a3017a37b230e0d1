"""Counts the tokens of the `defect_profile` that `fixlens mcp` gives for every file of a clone.

    pip install tokenizers
    python3 benches/review/tokens.py FIXLENS CLONE
"""

import json
import subprocess
import sys
from statistics import mean
from typing import Any

from tokenizers import Tokenizer

BATCH = 200


def profiles(binary: str, clone: str, paths: list[str]) -> list[dict[str, Any]]:
    command = [binary, "-C", clone, "--as-of", "tip", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:

        def ask(method: str, params: dict[str, Any]) -> Any:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        client = {"name": "bench", "version": "1"}
        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        targets = []
        for start in range(0, len(paths), BATCH):
            call = {"name": "get_risk", "arguments": {"targets": paths[start : start + BATCH]}}
            targets += ask("tools/call", call)["structuredContent"]["targets"]
    assert len(targets) == len(paths)
    return [target["defect_profile"] for target in targets if "defect_profile" in target]


def main(binary: str, clone: str) -> None:
    listing = subprocess.check_output(["git", "-C", clone, "ls-tree", "-rz", "--name-only", "HEAD"], text=True)
    paths = listing.split("\0")[:-1]
    found = profiles(binary, clone, paths)
    print(f"{len(paths)} files, {len(found)} profiles")
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")
    counts = [len(tokenizer.encode(json.dumps(profile, separators=(",", ":"))).ids) for profile in found]
    print(f"GPT-2 tokens: mean {mean(counts):.1f}, worst {max(counts)}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
