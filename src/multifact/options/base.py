from pydantic import BaseModel, ConfigDict


class OptionGroup(BaseModel):
    """Each field's docstring is its help text."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_attribute_docstrings=True,
        arbitrary_types_allowed=True,
        defer_build=True,
    )
