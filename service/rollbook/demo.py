def stage(address: str, admin_token: str) -> None:
    raise NotImplementedError
