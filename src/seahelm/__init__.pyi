from seahelm.api.evaluate import evaluate as evaluate
from seahelm.api.locate import locate as locate
from seahelm.api.missions import collect as collect
from seahelm.api.missions import collector as collector
from seahelm.api.missions import plan as plan
from seahelm.api.missions import track as track
from seahelm.api.missions import tracker as tracker
from seahelm.api.orders import order as order
from seahelm.api.runs import open_run as open_run
from seahelm.api.train import train as train
from seahelm.core.errors import InputError as InputError
from seahelm.core.messages import Control as Control
from seahelm.core.messages import Nav as Nav
from seahelm.core.messages import Order as Order
from seahelm.core.messages import Pickup as Pickup
from seahelm.core.messages import Range as Range
from seahelm.core.messages import Reply as Reply
from seahelm.core.messages import Sighting as Sighting
from seahelm.core.messages import Tick as Tick

__version__: str
