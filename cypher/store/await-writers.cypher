// Never committed: it only waits for any write that the lock's last holder is committing.
MATCH (writer:GraphrankWriter) SET writer.locked = true
RETURN writer.number
