"""Phases 5 and 6: quotes, and the library, bibliography and report made of them.

A `Phase` declares:

- `output`: its JSON file, as a `JsonFile(path, model, items)`. If a person or another program wrote that file, it is
  validated and used, and the phase is not built.
- `needs`: the outputs of earlier phases without which it cannot be built. It waits for them.
- `inputs(run)`: the JSON values that decide its result, such as `run.digest(path)`, `run.pdfs()`, options from
  `run.config` and a version. No timestamps. The files in `needs` count without being named. It must be quick.
- `build(run)`: every output by its path in the run's folder. `output.path` maps to an instance of its model, which
  passes the validation gate, and the others to bytes. A `DropdeskError` fails the run with its message.
- `retried`: whether a failure is tried again after 5, 15 and 45 s. If not, it stands until an input changes or the
  user resumes the run.

The daemon imports this module whenever a desk has a run, so a phase imports what is heavy within `build`.
"""

from .run import Phase

LATER_PHASES: tuple[Phase, ...] = ()
