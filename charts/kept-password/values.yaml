name: ""
# Further keys of the Secret, each with the text to put before the password.
prefixed: {}
# The namespace and name of a Secret whose password to take, in place of a new one.
copyFrom: {}
