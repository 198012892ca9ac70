"""The site that the report holds and the service serves: templates, scripts and their words."""
