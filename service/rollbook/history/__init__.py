"""The pure logic of the log: which events are in effect, how revisions change that, and who sees what."""
