"""What compiling is for Python: fail on a syntax error, and warn of a file that hides a standard module."""

import os
import sys

sys.tracebacklimit = 0
source = sys.argv[1]
with open(source, "rb") as file:
    compile(file.read(), source, "exec")

library = os.path.dirname(os.__file__)
standard = {os.path.splitext(name)[0] for name in os.listdir(library)}
folder = os.path.dirname(source)
for name in sorted(os.listdir(folder)):
    stem, extension = os.path.splitext(name)
    if extension == ".py" and stem in standard:
        sys.stderr.write(os.path.join(folder, name))
        sys.stderr.write(": warning: this file hides the standard module `" + stem)
        sys.stderr.write("` from every program in its folder; rename it\n")
