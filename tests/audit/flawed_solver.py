"""A solver of the audit's protocol whose faults can grow. It passes the rest on to the oracle.

    flawed_solver.py MOST_STATES OFFSET

It crashes on more states than MOST_STATES, and adds OFFSET to its values on models of two states.
"""

import json
import os
import subprocess
import sys
from fractions import Fraction

most_states, offset = int(sys.argv[1]), Fraction(sys.argv[2])
for line in sys.stdin:
    states = len(json.loads(line)["states"])
    if states > most_states:
        sys.exit("no room")
    solve = [os.environ["EXACTMDP"], "solve", "-", "--json"]
    values = json.loads(subprocess.check_output(solve, input=line.encode()))["values"].values()
    shifted = [str(Fraction(value) + (offset if states == 2 else 0)) for value in values]
    print(json.dumps({"values": shifted}), flush=True)
