"""Every setting, with its default and its meaning. `loading.py` fills them from the file, environment and flags."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
PARAPHRASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Positive = Annotated[int, Field(gt=0)]
Seconds = Annotated[float, Field(gt=0, le=10**8)]
Url = Annotated[str, Field(pattern=r"^$|^https?://[^\s/]+\S*$")]


def _no_key() -> Any:
    return Field("", validate_default=True)  # a text by default, which the settings file can show


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class Model(Section):
    embedding: str = ""
    """A sentence-transformers model, by hub name or folder. Empty picks one that suits the library's languages."""
    reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    """The cross-encoder that answers and reranked searches use, by hub name or folder. Empty does without one."""
    verifier: str = "google/flan-t5-base"
    """The Flan-T5 model that is asked whether a sentence answers a question, and whether a line of a CV matches a
    posting's requirement. Empty does without one."""
    runtime: Literal["onnx", "sentence-transformers"] = "onnx"
    """`onnx` compiles a model once and runs it without PyTorch; `sentence-transformers` runs it as it comes."""
    device: Annotated[str, Field(pattern=r"^(cpu|mps|cuda(:\d+)?)$")] = "cpu"
    """Where models run: `cpu`, or through sentence-transformers on `cuda` or `mps`."""
    query_prefix: str = ""
    """Put before each query, for a model that needs it but does not say so itself (E5: "query: ")."""
    document_prefix: str = ""
    """Put before each passage, likewise (E5: "passage: ")."""


class Reading(Section):
    pdf_engine: Literal["pdfium", "pypdf"] = "pdfium"
    """What reads the text of PDFs. `pypdf` is slower, and also steps in wherever `pdfium` fails."""
    passwords: list[SecretStr] = Field(default_factory=list)
    """Passwords to try on locked PDFs."""
    ocr: bool = True
    """Read scans and images with Tesseract, if it is installed."""
    ocr_languages: list[str] = Field(default_factory=list)
    """Tesseract languages, such as `eng` and `deu`. Empty takes the desk's, English and German, where installed."""


class Limits(Section):
    file_mb: Annotated[float, Field(gt=0)] = 500
    """The largest file that is read."""
    seconds_per_file: Seconds = 300
    """How long reading one file may take. Each page that needs OCR gets this time afresh."""
    memory_mb: Positive = 4096
    """How much memory reading one file may take."""
    unpacked_mb: Positive = 2000
    """The most that a zipped format (Word, Excel, PowerPoint, OpenDocument, EPUB, .zip) may unpack to."""
    cells: Positive = 20_000_000
    """The most cells in a workbook or CSV file."""
    page_megapixels: Positive = 150
    """The largest image that is read. A larger PDF page is rendered at a lower resolution."""
    nesting: Positive = 5
    """How deep e-mail attachments and archives may lie within each other."""


class Scan(Section):
    rescan_seconds: Seconds = 60
    """How often folders are compared with the index, for changes that the system did not report. A folder of many
    thousand files is scanned less often, but at least hourly."""
    settle_seconds: Annotated[float, Field(ge=0, le=3600)] = 0.2
    """How long a file must keep still before it is read."""
    retry_seconds: list[Seconds] = Field(default_factory=lambda: [2.0, 10.0, 60.0, 600.0, 3600.0], min_length=1)
    """The waits between tries after a passing fault, such as an I/O error. The last one repeats."""
    ignore: list[str] = Field(default_factory=list)
    """More files and folders to skip, in gitignore syntax."""
    read_placeholders: bool = False
    """Read online-only files of a cloud drive too, which downloads them."""


class Workers(Section):
    count: Annotated[int, Field(ge=0, le=256)] = 0
    """The most cores to use, for reading and for embedding. 0 uses all."""
    dask: str = ""
    """The address of a Dask scheduler, such as "tls://host:8786". Documents are then read and embedded there."""
    one_core_on_battery: bool = True
    """Use a single core while the machine runs on its battery."""


class History(Section):
    searches: bool = True
    """Remember queries, so that the health report can show what is asked often or not found."""
    keep_days: Positive = 90
    """How long queries, index runs, resolved errors and rotated logs are kept."""


class Git(Section):
    refresh_seconds: Seconds = 3600
    """How often repositories are fetched again."""


class Endpoint(Section):
    url: Url = ""
    """An OpenAI-compatible server that words answers, such as "http://localhost:11434/v1". Empty quotes them."""
    model: str = ""
    """The name under which that server knows its model."""
    api_key: SecretStr = _no_key()
    """Sent as a bearer token, if the server wants one."""
    timeout_seconds: Seconds = 60
    """How long to wait for it, before going on without."""


class Jobs(Section):
    language: Literal["", "de", "en"] = ""
    """The language of letters. Empty takes that of each posting."""
    tone: Literal["professional", "modern", "formal"] = "professional"
    """How letters greet, open and close."""
    max_words: Annotated[int, Field(ge=50, le=1000)] = 350
    """The most words in a letter, from the salutation to the name."""
    include_enclosures: bool = True
    """List the CV, and the certificates in inbox/profile, below the signature."""
    profile: str = ""
    """The CV to use, by its file name or e-mail address. Empty takes the latest drop in the letter's language."""
    follow_up_days: Annotated[int, Field(ge=0, le=365)] = 14
    """How long after sending an application, or after its interview, a follow-up falls due. 0 turns that off."""


class Services(Section):
    openalex: Url = "https://api.openalex.org"
    """The base URL of each service. Empty does without it."""
    crossref: Url = "https://api.crossref.org"
    """Crossref also completes records by their DOI."""
    semanticscholar: Url = "https://api.semanticscholar.org"
    """Semantic Scholar, without /graph/v1."""
    arxiv: Url = "https://export.arxiv.org"
    """arXiv, without /api/query. Its PDFs are fetched from here too."""
    pubmed: Url = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    """PubMed's E-utilities."""
    europepmc: Url = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    """Europe PMC, without /search."""
    europepmc_pdfs: Url = "https://europepmc.org"
    """Where Europe PMC serves its open PDFs."""
    unpaywall: Url = "https://api.unpaywall.org"
    """Unpaywall, without /v2. It is asked only if `research.email` is set."""
    dbis: Url = "https://dbis.ur.de"
    """DBIS, a directory of databases and of the libraries that license them."""


class ServiceKeys(Section):
    openalex: SecretStr = _no_key()
    """A free key raises OpenAlex's daily allowance tenfold."""
    semanticscholar: SecretStr = _no_key()
    """Without a key, all callers of Semantic Scholar share one allowance."""
    pubmed: SecretStr = _no_key()
    """An NCBI key allows 10 requests a second instead of 3."""


class Research(Section):
    offline: bool = False
    """Ask no service and fetch no PDF. Runs then work from imports/ and downloads/ alone."""
    email: Annotated[str, Field(pattern=r"^$|^[!-~]+@[!-~]+$")] = ""
    """Sent to Crossref and PubMed, which ask for it, and to Unpaywall, which answers no one without."""
    proxy_prefix: Url = ""
    """Your library's proxy, for the links in to_fetch.html, such as "https://login.proxy.example.edu/login?url="."""
    openurl: Url = ""
    """Your library's link resolver, for the same page."""
    dbis_library: str = ""
    """Your library's id in DBIS ("bib_id" in its address), for the access lights. Empty takes the general list."""
    timeout_seconds: Seconds = 30
    """How long a service may stay silent. A whole reply or PDF may take four times as long."""
    pdf_mb: Annotated[float, Field(gt=0)] = 100
    """The largest PDF that is fetched."""
    allowed_hosts: list[str] = Field(default_factory=list)
    """Private or loopback hosts from which PDFs may be fetched, as "host" or "host:port". The endpoints count too."""
    endpoints: Services = Field(default_factory=Services)
    keys: ServiceKeys = Field(default_factory=ServiceKeys)


class Web(Section):
    enabled: bool = True
    """Serve the page and the HTTP API, on 127.0.0.1 only."""
    port: Annotated[int, Field(ge=0, le=65535)] = 8642
    """The port to serve on. 0 picks a free one, as does a port that is taken."""
    dispatch_folders: list[str] = Field(default_factory=list)
    """The folders under which HTTP and MCP clients may dispatch files. Empty allows none."""


class Settings(Section):
    language: Annotated[str, Field(pattern=r"^[a-z]{2}$")] = "en"
    """The language of most of your documents, as a two-letter code. It counts where a text does not tell."""
    state_dir: str = "AppData"
    """Where the database, index and logs are kept. Move it if the desk lies on a synced or network folder."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least important events that are printed. The log file always has `info` and above."""
    manifest_version: Annotated[int, Field(ge=1, le=2)] = 2
    """The format of `manifest.json`: 1 is a list of paths, and 2 adds each one's hash, id and time."""
    model: Model = Field(default_factory=Model)
    reading: Reading = Field(default_factory=Reading)
    limits: Limits = Field(default_factory=Limits)
    scan: Scan = Field(default_factory=Scan)
    workers: Workers = Field(default_factory=Workers)
    history: History = Field(default_factory=History)
    git: Git = Field(default_factory=Git)
    jobs: Jobs = Field(default_factory=Jobs)
    research: Research = Field(default_factory=Research)
    endpoint: Endpoint = Field(default_factory=Endpoint)
    web: Web = Field(default_factory=Web)

    @property
    def embedding_model(self) -> str:
        """The one that a library begins with."""
        return self.model.embedding or (ENGLISH_MODEL if self.language == "en" else MULTILINGUAL_MODEL)

    @property
    def research_model(self) -> str:
        """The one that judges how alike texts are in a run. A run's results must not change with the library."""
        return self.model.embedding or (ENGLISH_MODEL if self.language == "en" else PARAPHRASE_MODEL)
