kube_network_plugin: calico
