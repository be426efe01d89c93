"""The linker. `pipeline.link` names its passes in order."""
