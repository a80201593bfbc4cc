"""All that one token can read of a session."""

import json


def all_that_is_told(seat):
    head = seat.state()["seq"]
    paths = [
        *(f"/actions?view={view}&limit=1000" for view in ("happened", "story")),
        *(f"/state?at={seq}&view={view}" for seq in range(head + 1) for view in ("happened", "story")),
        *(f"/actions/{seq}" for seq in range(1, head + 1)),
        *("/recap", "/totals", "/encounter"),
    ]
    told = [seat.request("GET", path).text for path in paths]
    last = max([action["seq"] for action in seat.log()], default=0)
    for after in (0, head // 2):
        with seat.watch(after=after) as feed:
            frames = [feed.first]
            while frames[-1]["seq"] < last:
                frames.append(feed.frame())
        told.append(json.dumps(frames))
    return "\n".join(told)
