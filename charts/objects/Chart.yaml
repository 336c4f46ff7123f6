apiVersion: v2
name: objects
description: Applies the Kubernetes objects in its values. Unlike a manifest resource, it needs no cluster at plan time.
version: 1.0.0
