"""The table of the formats in which a report can be written."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from hardset.registry import Registry

if TYPE_CHECKING:
    from hardset.report.document import Report


class ReportFormat(ABC):
    """A format turns a document into the text of one file."""

    suffixes: ClassVar[tuple[str, ...]] = ()
    interactive: ClassVar[bool] = False
    """Whether its reader can switch categories and browse the items. Such a report is never printed."""

    @abstractmethod
    def render(self, document: "Report") -> str:
        """Return the file's text."""


REPORT_FORMATS: Registry[type[ReportFormat]] = Registry(
    "report format",
    "hardset.report.formats:ReportFormat",
    {
        "html": "hardset.report.webpage:Webpage",
        "markdown": "hardset.report.markdown:Markdown",
        "latex": "hardset.report.latex:Latex",
    },
)
