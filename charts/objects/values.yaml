objects: []
