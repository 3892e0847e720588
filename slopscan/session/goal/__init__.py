"""Goals: the stop hook sends an agent back until something other than the agent says that it is done."""
