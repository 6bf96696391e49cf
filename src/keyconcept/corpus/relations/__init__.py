"""How concepts hang together: which are related, which is a kind of which, and which may be one."""
