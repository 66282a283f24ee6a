"""Random schemas that the API server accepts in a CRD, and values near their limits."""

UUID = "123e4567-e89b-42d3-a456-426614174000"
FORMATS = {
    "bsonobjectid": ["507f1f77bcf86cd799439011"],
    "byte": ["aGk=", "aGVsbG8h", "aA==", ""],
    "cidr": ["10.0.0.0/8", "010.0.0.1/032", "10.0.0.1", "fd00::/128", "10.0.0.0/255.0.0.0"],
    "date": ["2024-02-29", "2023-02-29", "20240229", "0000-02-29", "2024-W01-1"],
    "date-time": ["2024-02-29T23:59:59Z", "2024-02-29t10:00:00.5+01:00", "2024-02-29T10:00:00", "2024-02-29"],
    "duration": ["1h30m", "0", "5 days", "1.5s", "10", "3 months", "P1D", "2µs"],
    "email": ["a.b@c.example", "A <a@c.example>", "nobody"],
    "hexcolor": ["#fff", "A0B1C2"],
    "hostname": ["a-b", "ab-c", "db-1.prod.example", "a.b1", "localhost", "a" * 63 + ".example"],
    "ipv4": ["192.0.2.1", "192.0.02.1", "::ffff:192.0.2.1", "192.0.2.256"],
    "ipv6": ["fd00::1", "::", "fe80::1%eth0", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7::"],
    "k8s-short-name": ["a-b", "A"],
    "k8s-long-name": ["a-b.c", "a..b"],
    "mac": ["00:00:5e:00:53:01", "00-00-5e-00-53-01", "0000.5e00.5301", "02:00:5e:10:00:00:00:01"],
    "password": ["anything"],
    "rgbcolor": ["rgb(0, 25,255)", "rgb(0,0,256)"],
    "ssn": ["123-45-6789", "123456789"],
    "unheard-of": ["anything"],
    "uri": ["https://a.example:8/b?c=d", "/a%20b", "a.example/b", "mailto:a", "s3://bucket"],
    "uuid": [UUID, UUID.replace("-", "").upper(), f"{{{UUID}}}", f"urn:uuid:{UUID}"],
    "uuid3": [UUID.replace("-42", "-32")],
    "uuid4": [UUID],
    "uuid5": [UUID.replace("-42", "-52")],
}
ATOMS = [
    *("a", "b", ".", "ä", "[a-z]", "[^a]", "(a|b1)", "[[:alpha:]]", "[[:^digit:]]", "[+--]", "[a&&b]", "(?i:A)"),
    *(r"\d", r"\w", r"\s", r"\S", r"\pL", r"\p{Greek}", r"\x{e4}", r"(\Q.\E)", "(?s:.)"),
]
TEXTS = ["", "a", "A", "ab", "abc\n", "a\nb", "b1", "1", "٣", "ä", "äöü", "λ", " ", "\v", ".", "-", "&", "😀", "aaaa"]
NUMBERS = [0, 1, -1, 2, 3, 4, 6, 65, 0.5, 1.5, -1.5, 2.5, 0.3, 2**31, 2**53 + 1, 1e30]
LIMITS = [0, 1, -1, 2, 3, 0.5, 1.5, -1.5]
ANYTHING = [None, True, False, 1, 1.5, "a", "", [], ["a"], [1, 1], {}, {"a": 1}]
TYPES = ["string", "string", "string", "integer", "number", "boolean", "array", "object", "int-or-string", "any"]


def schema_and_values(random, how_many):
    schema = _schema(random, 2)
    return schema, [_value(random, schema) for _ in range(how_many)]


def _schema(random, depth):
    kind = random.choice(TYPES if depth else TYPES[:6])
    # The server prunes unknown fields before it validates, and OLM does not.
    schema = {"type": kind, "x-kubernetes-preserve-unknown-fields": True}
    if kind == "int-or-string":
        schema = {"x-kubernetes-int-or-string": True}
    elif kind == "any":
        del schema["type"]
    elif kind == "array":
        schema["items"] = _schema(random, depth - 1)
    elif kind == "object" and random.random() < 0.3:
        schema["additionalProperties"] = _schema(random, depth - 1)
    elif kind == "object":
        schema["properties"] = {name: _schema(random, depth - 1) for name in "ab"}
    return schema | {"nullable": random.random() < 0.2} | _rules(random, kind, 2)


def _rules(random, kind, depth):
    about_text = [
        {"pattern": _pattern(random)},
        {"format": random.choice(list(FORMATS))},
        {"format": random.choice(list(FORMATS))},
        {random.choice(["minLength", "maxLength"]): random.randrange(4)},
    ]
    about_numbers = [
        {"minimum": random.choice(LIMITS), "exclusiveMinimum": random.random() < 0.5},
        {"maximum": random.choice(LIMITS), "exclusiveMaximum": random.random() < 0.5},
        {"multipleOf": random.choice([2, 3, 0.5, 0.1, 1.5])},
        {"format": random.choice(["int32", "int64", "float", "double"])},
    ]
    choices = {
        "string": about_text,
        "integer": about_numbers,
        "number": about_numbers,
        "array": [{random.choice(["minItems", "maxItems"]): random.randrange(3)}],
        "object": [{random.choice(["minProperties", "maxProperties"]): 1}, {"required": [random.choice("abc")]}],
    }.get(kind, about_text + about_numbers)
    rules = random.choice(choices) | (random.choice(choices) if random.random() < 0.2 else {})
    if random.random() < 0.12:
        rules = {"enum": random.sample([*ANYTHING, "A", 0, 2], 4)}
    if depth and random.random() < 0.2:
        keyword = random.choice(["anyOf", "oneOf", "allOf", "not"])
        parts = [_rules(random, kind, depth - 1) if random.random() < 0.9 else {} for _ in range(2)]
        rules = {keyword: parts[0] if keyword == "not" else parts}
    return rules


def _pattern(random):
    body = "".join(random.choice(ATOMS) + random.choice(["", "*", "+", "?", "{1,2}"]) for _ in range(2))
    return random.choice(["", "^", "^", "(?m)^", r"\b"]) + body + random.choice(["", "$", "$", r"\z", r"\B"])


def _value(random, schema):
    kind = schema.get("type") or random.choice(["string", "number"])
    if random.random() < 0.15:
        return random.choice(ANYTHING)
    if kind == "array":
        return [_value(random, schema["items"]) for _ in range(random.randrange(3))]
    if kind == "object":
        parts = schema.get("properties") or dict.fromkeys("ab", schema["additionalProperties"])
        fields = {name: _value(random, part) for name, part in parts.items() if random.random() < 0.7}
        # The server drops a null field that is not nullable before it validates.
        return {name: value for name, value in fields.items() if value is not None or parts[name]["nullable"]}
    if kind == "string":
        text = random.choice(FORMATS.get(schema.get("format"), TEXTS))
        return _mistyped(random, text) if random.random() < 0.4 else text
    return random.choice([True, False] if kind == "boolean" else NUMBERS)


def _mistyped(random, text):
    at = random.randrange(len(text) + 1)
    return text[:at] + random.choice(["", *"0019aFgtZ-.:/=% \n"]) + text[at + random.randrange(2) :]
