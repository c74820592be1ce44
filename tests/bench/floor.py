"""The least a discord.py bot can do: answer /check with a fixed card. The benchmark's yardstick."""

import os

import discord


class Floor(discord.AutoShardedClient):
    async def setup_hook(self):
        tree = discord.app_commands.CommandTree(self)

        @tree.command(description="Answer with a fixed card")
        async def check(interaction: discord.Interaction, ability: str, difficulty: int):
            card = discord.Embed(title="Vlobb: Agility", description="16 + 13 = 29 against 15. Success")
            await interaction.response.send_message(embed=card)

        await tree.sync()

    async def on_ready(self):
        print("Ready")


if __name__ == "__main__":
    Floor(intents=discord.Intents(guilds=True)).run(os.environ["DISCORD_TOKEN"])
