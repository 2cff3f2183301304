from multifact.options.base import OptionGroup


class ChatOptions(OptionGroup):
    llm_url: str | None = None
    """An OpenAI-compatible server, such as http://localhost:8000/v1."""
    llm_model: str | None = None
    """The server's name for the model, or hf:NAME to run one in this process."""
    llm_concurrency: int = 8
    """The most requests that a server gets at once."""
    npm_model: str = "facebook/npm-single"
    """The masked language model of the npm estimators."""
