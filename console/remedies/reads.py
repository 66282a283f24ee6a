"""The former name of FreshView, until its last user has moved."""

from console.session.fresh import FreshView as Reads

__all__ = ["Reads"]
