from msd_publisher.snapshot.plan_files import RootFiles

RootShelf = RootFiles
