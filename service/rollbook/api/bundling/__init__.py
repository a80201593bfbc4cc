"""The joining of a page's plain sources into one script and one style sheet, which spares a build step."""
