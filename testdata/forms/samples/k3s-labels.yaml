node-label: [zone=a]
