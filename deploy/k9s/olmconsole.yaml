# Copy to the folder `plugins` in k9s's config folder, or merge into its plugins.yaml.
plugins:
  olmconsole:
    shortCut: Ctrl-O
    description: olmconsole
    scopes: [subscriptions, clusterserviceversions, installplans, catalogsources, operatorgroups]
    # Not --kubeconfig: k9s's value may be a list of files, or empty.
    command: env
    args: [KUBECONFIG=$KUBECONFIG, olmconsole, --context, $CONTEXT, --namespace, $NAMESPACE]
    background: false
