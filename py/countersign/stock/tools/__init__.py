"""The five tools. None of them approves, answers for a neighbour or changes a count."""

from .finding import GetSourceDetails, SearchNetworkStock
from .moving import CommitTransfer, GetTransferStatus, PrepareTransferTool

TOOLS = (SearchNetworkStock, GetSourceDetails, PrepareTransferTool, CommitTransfer, GetTransferStatus)
