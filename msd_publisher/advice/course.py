from msd_publisher.advice.phase_work import listed as listed
