"""A mail server on the loopback interface. It prints its port, then each message as a line of JSON."""

import asyncio
import json

from aiosmtpd.smtp import SMTP, AuthResult


class Printer:
    async def handle_DATA(self, server, session, envelope):
        print(json.dumps({"to": envelope.rcpt_tos, "content": envelope.content.decode()}), flush=True)
        return "250 OK"


def session():
    return SMTP(Printer(), hostname="localhost", auth_require_tls=False, authenticator=lambda *_: AuthResult(success=True))


async def main():
    server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", 0)
    print(json.dumps({"port": server.sockets[0].getsockname()[1]}), flush=True)
    await server.serve_forever()


asyncio.run(main())
