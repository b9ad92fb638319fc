"""The outside clients that the tests use, as package-lock.json pins them. They are fetched once, into the cache."""

from functools import cache
from pathlib import Path

from countersign_cli.fetching import node_program, run
from countersign_cli.places import cached, hash_files, read_tree, write_tree


@cache
def node_modules():
    manifests = read_tree(Path(__file__).parent, "package*.json")

    def install(folder):
        write_tree(folder, manifests)
        command = [node_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        run(command, "npm could not fetch the tests' clients. First use needs its registry.", folder)

    return cached(f"test-clients-{hash_files(manifests)}", install) / "node_modules"
