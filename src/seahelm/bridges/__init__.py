"""ROS nodes that run either mission with `--vehicle stdio`, and translate for it.

They run on ROS's own Python, which may be as old as 3.8, so they import only the standard library,
ROS and each other. `seahelm bridge` packs them into one file.
"""
