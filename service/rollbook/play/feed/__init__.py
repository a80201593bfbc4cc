"""The live feed: its subscribers, the encoding of actions, the sending of frames, and their monitor."""
