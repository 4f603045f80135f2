apiVersion: v2
name: duckula-console
description: duckula's console, REST API and scheduler
type: application
version: 4.1.0
kubeVersion: ">=1.26.0-0"
