# The exporter, with read-only permissions. The other roles are applied separately.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - role-read.yaml
  - exporter.yaml
images:
  - name: registry.example/olmconsole
    newName: registry.example/olmconsole # The image that you built from deploy/Dockerfile.
