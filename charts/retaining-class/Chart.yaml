apiVersion: v2
name: retaining-class
description: A copy of a StorageClass whose volumes outlive their claims.
version: 1.0.0
