apiVersion: v2
name: duckula-job
description: One duckula task, consumer, dump, verify or offline job
type: application
version: 4.1.0
kubeVersion: ">=1.26.0-0"
