from fastapi import FastAPI


def install(api: FastAPI) -> None:
    pass
