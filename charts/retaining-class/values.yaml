name: ""
# The class to copy. Empty for the cluster's default class.
source: ""
