# olmconsole backup, version 1
---
apiVersion: operators.coreos.com/v2
kind: OperatorCondition
metadata:
  name: etcdoperator.v0.9.2
  namespace: etcd
  labels:
    operators.coreos.com/etcd.etcd: ''
spec:
  deployments:
  - etcd-operator
  serviceAccounts:
  - etcd-operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: etcd-operator
  namespace: etcd
  labels:
    olm.managed: 'true'
    olm.owner: etcdoperator.v0.9.4
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: etcd
    operators.coreos.com/etcd.etcd: ''
    olm.deployment-spec-hash: njwsqbv9jq
spec:
  replicas: 1
  selector:
    matchLabels:
      name: etcd-operator
  template:
    metadata:
      labels:
        name: etcd-operator
      annotations:
        olm.operatorGroup: etcd
        olm.operatorNamespace: etcd
        olm.targetNamespaces: etcd
    spec:
      serviceAccountName: etcd-operator
      containers:
      - name: etcd-operator
        image: registry.example/etcd/operator:v0.9.4
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: etcdoperator.v0.9.2
        resources:
          limits:
            memory: '256Mi'
        readinessProbe:
          tcpSocket:
            port: 8081
          initialDelaySeconds: 10
      - name: etcd-backup-operator
        image: registry.example/etcd/operator:v0.9.4
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: etcdoperator.v0.9.2
        resources:
          limits:
            memory: '256Mi'
        readinessProbe:
          tcpSocket:
            port: 8081
          initialDelaySeconds: 10
      - name: etcd-restore-operator
        image: registry.example/etcd/operator:v0.9.4
        env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: OPERATOR_CONDITION_NAME
          value: etcdoperator.v0.9.2
        resources:
          limits:
            memory: '256Mi'
        readinessProbe:
          tcpSocket:
            port: 8081
          initialDelaySeconds: 10
  revisionHistoryLimit: 1
status:
  observedGeneration: 31
  conditions:
  - type: Available
    status: 'True'
    reason: MinimumReplicasAvailable
    message: Deployment has minimum availability.
    lastTransitionTime: '2026-02-26T10:00:20Z'
  - type: Progressing
    status: 'True'
    reason: ReplicaSetUpdated
    message: ReplicaSet "etcd-operator-qsg6dqrvs9" is progressing.
    lastTransitionTime: '2026-02-26T10:00:19Z'
    lastUpdateTime: '2026-03-01T09:59:55Z'
  replicas: 2
  readyReplicas: 1
  availableReplicas: 1
  updatedReplicas: 1
