apiVersion: v1
kind: Namespace
metadata:
  name: olmconsole
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: olmconsole
  namespace: olmconsole
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: olmconsole-read
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: olmconsole-read
subjects:
  - kind: ServiceAccount
    name: olmconsole
    namespace: olmconsole
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: olmconsole
  namespace: olmconsole
data:
  # Read at start-up: restart the Deployment after a change.
  config.yaml: |
    version: 1
    silences: []
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: olmconsole
  namespace: olmconsole
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: olmconsole
  template:
    metadata:
      labels:
        app.kubernetes.io/name: olmconsole
    spec:
      serviceAccountName: olmconsole
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: export
          image: registry.example/olmconsole:0.1.0
          args: [export, --listen, "0.0.0.0:9464", --config, /etc/olmconsole/config.yaml]
          ports:
            - name: metrics
              containerPort: 9464
          readinessProbe:
            tcpSocket:
              port: metrics
          livenessProbe:
            httpGet:
              path: /metrics
              port: metrics
            initialDelaySeconds: 30
            periodSeconds: 60
            timeoutSeconds: 20
          resources:
            requests:
              cpu: 20m
              memory: 128Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/olmconsole
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: olmconsole
---
apiVersion: v1
kind: Service
metadata:
  name: olmconsole
  namespace: olmconsole
  labels:
    app.kubernetes.io/name: olmconsole
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "9464"
spec:
  selector:
    app.kubernetes.io/name: olmconsole
  ports:
    - name: metrics
      port: 9464
      targetPort: metrics
