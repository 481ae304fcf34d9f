"""MX-Font: the network, its bundle, and the styles that it learns."""
