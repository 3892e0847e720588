"""Items 37 and 38: changes that are wider than their purpose."""
