version: 1
theme: nord
silences:
  - code: replaces-cycle
    namespace: "*"
    name: etcd.*
    reason: The vendor has a fix on the way.
