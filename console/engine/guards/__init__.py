"""The conditions under which a step must not write, one a file.

The executor runs them just before a step's first write, and pre-flight runs them for every step that is left. No
operation calls one, so none can forget one, and a run that an earlier release began gets them too.
"""
