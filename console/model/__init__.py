"""Typed records of the fields that olmconsole uses, and the contracts between its layers."""
