"""The steps that plans are made of, one type a file. A journal finds every file here by itself."""

from console.engine.steps.adopt import Adopt as Adopt
from console.engine.steps.approve import Approve as Approve
from console.engine.steps.bulk import Bulk as Bulk
from console.engine.steps.bulk import singles as singles
from console.engine.steps.create import Create as Create
from console.engine.steps.delete import Delete as Delete
from console.engine.steps.link import Relink as Relink
from console.engine.steps.patch import Patch as Patch
from console.engine.steps.probe_approver import ProbeApprover as ProbeApprover
from console.engine.steps.restart import Restart as Restart
from console.engine.steps.set_env import SetEnv as SetEnv
from console.engine.steps.step import Step as Step
from console.engine.steps.subscribe import PIN as PIN
from console.engine.steps.subscribe import Subscribe as Subscribe
from console.engine.steps.trim_plan import TrimPlan as TrimPlan
from console.engine.steps.wait import Wait as Wait
