"""The process behind `isolation`: it makes the calls that it is sent, until its input ends."""

import os
import pickle
import sys

if __name__ == "__main__":
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that no library prints into a reply
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump((function(*arguments), None), replies)
        except MemoryError:
            break
        except BaseException as error:  # a panic in Rust is no Exception
            pickle.dump((None, str(error)), replies)
        replies.flush()
