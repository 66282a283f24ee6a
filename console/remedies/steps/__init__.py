"""The steps that plans are made of, one type a file. A journal finds every file here by itself."""

from console.remedies.steps.adopt import Adopt as Adopt
from console.remedies.steps.approve import Approve as Approve
from console.remedies.steps.bulk import Bulk as Bulk
from console.remedies.steps.bulk import singles as singles
from console.remedies.steps.create import Create as Create
from console.remedies.steps.delete import Delete as Delete
from console.remedies.steps.link import Relink as Relink
from console.remedies.steps.patch import Patch as Patch
from console.remedies.steps.restart import Restart as Restart
from console.remedies.steps.set_env import SetEnv as SetEnv
from console.remedies.steps.step import Step as Step
from console.remedies.steps.subscribe import PIN as PIN
from console.remedies.steps.subscribe import Subscribe as Subscribe
from console.remedies.steps.wait import Wait as Wait
